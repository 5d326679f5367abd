"""Embeds the English name of every known bird with SigLIP 2's text half. See models/species_fusion.md.

python -m models.embed_birds   # needs PyTorch and transformers
"""

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from models.export_siglip import TOKENS
from ornimetrics.inference.manifest import choose
from ornimetrics.sight.networks.siglip import BIRD_PROMPTS
from ornimetrics.taxonomy import names

BATCH = 16
STEP = 0.005  # of a unit vector's parts. Finer steps name no more birds, and make a larger file


def main() -> None:
    file = choose("second_opinion", {}).files["weights"]
    model = AutoModel.from_pretrained(file.hub, revision=file.revision)
    tokenizer = AutoTokenizer.from_pretrained(file.hub, revision=file.revision)
    text_model, birds = model.text_model.to(torch.bfloat16), dict(sorted(names.birds().items()))
    # The bare name does better than any sentence around it.
    texts = [name.lower() for name in birds.values()]
    tokens = tokenizer(texts, padding="max_length", max_length=TOKENS, return_tensors="pt")["input_ids"]
    with torch.inference_mode():
        vectors = torch.cat([text_model(part).pooler_output.float() for part in tokens.split(BATCH)])
    vectors = torch.nn.functional.normalize(vectors).numpy()
    levels = np.round((vectors - vectors.mean(axis=0)) / STEP).clip(-127, 127).astype(np.int8)
    np.savez_compressed(BIRD_PROMPTS, species=list(birds), levels=levels, step=STEP * model.logit_scale.exp().item())


if __name__ == "__main__":
    main()
