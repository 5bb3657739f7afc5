"""The fixture that downloads the `semantic` plugin's model, or skips the test if it cannot."""

import pytest


@pytest.fixture(scope="session")
def model():
    """The paths of the ONNX file and the tokenizer."""
    # ONNX Runtime is slow to import, and most tests in this folder do not need it.
    from huggingface_hub.errors import LocalEntryNotFoundError

    from catalog_semantic import Semantic
    from catalog_semantic.encoder import model_files

    try:
        return model_files(Semantic().model)
    except LocalEntryNotFoundError:
        pytest.skip("the model cannot be downloaded")
