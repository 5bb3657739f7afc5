"""Downloads and runs a transformer in ONNX form, to turn texts into sentence embeddings."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
from tokenizers import Padding, Tokenizer, Truncation

from catalog.plugin import Floats, unit_rows

_NETWORK_FILES = "onnx/model.onnx", "model.onnx"


class Encoder:
    """Embeds a text as the mean of its token vectors, as sentence-transformers models expect."""

    def __init__(self, network: Path, tokenizer: Path, tokens: int) -> None:
        self.session = onnxruntime.InferenceSession(network, providers=["CPUExecutionProvider"])
        declared = Tokenizer.from_file(str(tokenizer))
        declared.truncation = Truncation(tokens)
        declared.padding = Padding(pad_id=declared.padding.pad_id if declared.padding else 0)
        self.tokenizer = declared.compile()

    def encode(self, texts: Sequence[str]) -> Floats:
        """Texts × dimensions, in rows of unit length."""
        encodings = self.tokenizer.encode_batch(list(texts))
        inputs = {
            "input_ids": np.array([encoding.ids for encoding in encodings]),
            "attention_mask": np.array([encoding.attention_mask for encoding in encodings]),
            "token_type_ids": np.array([encoding.type_ids for encoding in encodings]),
        }
        wanted = {given.name: inputs[given.name] for given in self.session.get_inputs()}
        by_token = self.session.run(None, wanted)[0]
        sums: Floats = np.einsum(
            "btd,bt->bd", by_token, inputs["attention_mask"].astype(np.float32)
        )
        return unit_rows(sums)


@cache
def load_encoder(network: Path, tokenizer: Path, tokens: int) -> Encoder:
    return Encoder(network, tokenizer, tokens)


@cache
def model_files(model: str) -> tuple[Path, Path]:
    """The paths of the ONNX file and the tokenizer, from a folder or the Hugging Face Hub."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        return _download(model, _NETWORK_FILES[0]), _download(model, "tokenizer.json")
    networks = [folder / name for name in _NETWORK_FILES if (folder / name).is_file()]
    if not (networks and (folder / "tokenizer.json").is_file()):
        raise FileNotFoundError(f"{folder} needs a model.onnx and a tokenizer.json")
    return networks[0], folder / "tokenizer.json"


def _download(model: str, name: str) -> Path:
    """A cached file is never updated, since the same model name must give the same tree."""
    try:
        return Path(hf_hub_download(model, name, local_files_only=True))
    except LocalEntryNotFoundError:
        return Path(hf_hub_download(model, name))
