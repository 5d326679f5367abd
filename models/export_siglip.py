"""Writes the picture half of SigLIP 2 as an ONNX graph without weights, and embeds the prompts with its text half.

python -m models.export_siglip           # needs PyTorch and transformers
python -m models.export_siglip welfare   # only welfare's prompts
"""

import json
import sys
from pathlib import Path

import numpy as np
import torch
import yaml
from onnx import TensorProto
from transformers import AutoModel, AutoTokenizer

from models.onnx_graph import Graph
from ornimetrics.inference.manifest import choose
from ornimetrics.learning import signs
from ornimetrics.sight.networks.siglip import BLOCK, GRAPH, PROMPTS, SIDE, TENSORS, is_matrix

LAYERS, HEADS, WIDTH, PATCH, TOKENS = 12, 12, 768, 16, 64


class VisionTransformer(Graph):
    def linear(self, x: str, weight: str, bias: str) -> str:
        """Weights and activations are rounded to 8 bits block by block, so that an outlier spoils only its block."""
        rows, columns = self.shapes[weight]
        assert is_matrix(weight, self.shapes[weight])
        levels = self.weight(weight, [rows, columns // BLOCK, BLOCK], TensorProto.UINT8)
        scales = self.weight(f"{weight}.scale", [rows, columns // BLOCK])
        sizes = {"K": columns, "N": rows, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
        product = self.node("MatMulNBits", x, levels, scales, domain="com.microsoft", **sizes)
        return self.node("Add", product, self.weight(bias))

    def dense(self, x: str, name: str) -> str:
        return self.linear(x, f"{name}.weight", f"{name}.bias")

    def norm(self, x: str, name: str) -> str:
        return self.node(
            "LayerNormalization", x, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"), epsilon=1e-6
        )

    def mlp(self, x: str, name: str, norm: str) -> str:
        hidden = self.node("FastGelu", self.dense(self.norm(x, norm), f"{name}.fc1"), domain="com.microsoft")
        return self.node("Add", x, self.dense(hidden, f"{name}.fc2"))

    def attend(self, queries: str, keys: str, values: str, name: str) -> str:
        mixed = self.node("MultiHeadAttention", queries, keys, values, domain="com.microsoft", num_heads=HEADS)
        return self.dense(mixed, f"{name}.out_proj")

    def tokens(self, image: str) -> str:
        parts = (self.weight(f"embeddings.patch_embedding.{part}") for part in ("weight", "bias"))
        x = self.node("Reshape", self.node("Conv", image, *parts, strides=[PATCH] * 2), self.constant([1, WIDTH, -1]))
        x = self.node("Transpose", x, perm=[0, 2, 1])
        x = self.node("Add", x, self.weight("embeddings.position_embedding.weight"))
        for name in (f"encoder.layers.{layer}" for layer in range(LAYERS)):
            normed = self.norm(x, f"{name}.layer_norm1")
            parts = (self.dense(normed, f"{name}.self_attn.{part}_proj") for part in "qkv")
            x = self.node("Add", x, self.attend(*parts, f"{name}.self_attn"))
            x = self.mlp(x, f"{name}.mlp", f"{name}.layer_norm2")
        return self.norm(x, "post_layernorm")

    def pooled(self, tokens: str) -> str:
        """The probe's query and the tokens' keys and values share one matrix."""
        both = self.node("Concat", self.weight("head.probe"), tokens, axis=1)
        projected = self.linear(both, "head.attention.in_proj_weight", "head.attention.in_proj_bias")
        end, axes = 1 << 30, self.constant([1, 2])
        parts = (
            self.node(
                "Slice", projected, self.constant([first, at * WIDTH]), self.constant([last, (at + 1) * WIDTH]), axes
            )
            for at, (first, last) in enumerate(((0, 1), (1, end), (1, end)))
        )
        x = self.mlp(self.attend(*parts, "head.attention"), "head.mlp", "head.layernorm")
        return self.node("Flatten", x, output="features")


def write_graph(model: torch.nn.Module) -> None:
    # The file holds its tensors one after another, in the order of their names.
    shapes = {name: list(tensor.shape) for name, tensor in sorted(model.vision_model.state_dict().items())}
    graph = VisionTransformer(shapes)
    graph.pooled(graph.tokens("image"))
    graph.save(GRAPH, (3, SIDE, SIDE), {"features": (WIDTH,)})
    TENSORS.write_text(json.dumps(shapes, separators=(",", ":")) + "\n")


def write_prompts(model: torch.nn.Module, tokenizer: AutoTokenizer, source: str, target: Path) -> None:
    wording = yaml.safe_load(Path(__file__).with_name(source).read_bytes())
    labels, vectors = [], []
    for label, subjects in wording["subjects"].items():
        for subject in subjects:
            texts = [template.format(subject) for template in wording["templates"]]
            tokens = tokenizer(texts, padding="max_length", max_length=TOKENS, return_tensors="pt")
            each = torch.nn.functional.normalize(model.text_model(tokens["input_ids"]).pooler_output)
            labels.append(label)
            vectors.append(torch.nn.functional.normalize(each.mean(0), dim=0) * model.logit_scale.exp())
    np.savez_compressed(target, labels=labels, vectors=torch.stack(vectors).numpy().astype(np.float16))


def main() -> None:
    file = choose("second_opinion", {}).files["weights"]
    model = AutoModel.from_pretrained(file.hub, revision=file.revision)
    tokenizer = AutoTokenizer.from_pretrained(file.hub, revision=file.revision)
    with torch.no_grad():
        write_prompts(model, tokenizer, "welfare_prompts.yaml", signs.PROMPTS)
        if sys.argv[1:] != ["welfare"]:
            write_graph(model)
            write_prompts(model, tokenizer, "prompts.yaml", PROMPTS)


if __name__ == "__main__":
    main()
