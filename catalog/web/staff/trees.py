"""Staff routes to build a preview tree, compare it with the live tree, and publish it."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from catalog.web.context import library, reader
from catalog.web.staff.common import form_number, jobs, render_page, start_job

blueprint = Blueprint("trees", __name__, url_prefix="/trees")


@blueprint.get("/")
def overview() -> str:
    installed = {plugin.name: plugin for plugin in library().algorithms()}
    default = next(plugin for plugin in installed.values() if plugin.default)
    chosen = installed.get(request.args.get("algorithm", ""), default)
    parameters = {p.name: p for p in (*library().common_parameters(), *chosen.parameters)}
    return render_page(
        "trees",
        trees=library().trees.kept(),
        plugins=installed.values(),
        chosen=chosen,
        parameters=parameters.values(),
    )


@blueprint.post("/")
def build() -> ResponseReturnValue:
    """From the browser a tree is always a preview first."""
    algorithm = request.form["algorithm"]
    given = {
        name.removeprefix("set."): value
        for name, value in request.form.items()
        if name.startswith("set.") and value
    }
    recipe = {
        name: n for name in ("topics", "depth", "seed") if (n := form_number(name)) is not None
    }
    title = f"Find topics with {algorithm}"
    return start_job(jobs().new(), title, "preview", algorithm=algorithm, settings=given, **recipe)


@blueprint.get("/<int:tree>")
def compare(tree: int) -> str:
    return render_page(
        "compare", changes=library().trees.changes(tree, reader()), live=reader().topics(depth=2)
    )


@blueprint.post("/<int:tree>/publish")
def publish(tree: int) -> ResponseReturnValue:
    return start_job(jobs().new(), f"Publish tree {tree}", "publish", tree=tree)
