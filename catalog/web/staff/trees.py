"""Clustering again, comparing the result with the live tree, and publishing."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from catalog.web.reading import library, reader
from catalog.web.staff.common import form_number, jobs, page, start

blueprint = Blueprint("trees", __name__, url_prefix="/trees")


@blueprint.get("/")
def overview() -> str:
    from catalog.plugin.parameters import parameters_of
    from catalog.plugin.preparation import Preparation
    from catalog.plugin.registry import DEFAULT_ALGORITHM, plugins

    installed = {plugin.name: plugin for plugin in plugins()}
    chosen = installed.get(request.args.get("algorithm", ""), installed[DEFAULT_ALGORITHM])
    parameters = parameters_of(Preparation) | {own.name: own for own in chosen.parameters}
    return page(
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
    return start(jobs().new(), title, "preview", algorithm=algorithm, settings=given, **recipe)


@blueprint.get("/<int:tree>")
def compare(tree: int) -> str:
    return page("compare", changes=library().trees.changes(tree), live=reader().topics(depth=2))


@blueprint.post("/<int:tree>/publish")
def publish(tree: int) -> ResponseReturnValue:
    return start(jobs().new(), f"Publish tree {tree}", "publish", tree=tree)
