"""Saves tiny untrained models of each kind, as a user's own folders: tiny_models.py FOLDER."""

import json
import string
import sys
from pathlib import Path

import transformers as tf
from tokenizers import ByteLevelBPETokenizer

root = Path(sys.argv[1])
tf.set_seed(0)
WORDS = "public int void return this get set is size name count owner METHOD_NAME Answer value safe unsafe".split()


def save(name, model, tokenizer):
    model.save_pretrained(root / name)
    tokenizer.save_pretrained(root / name)


def byte_level(kind, specials):
    trained = ByteLevelBPETokenizer()
    trained.train_from_iterator([" ".join(WORDS)] * 3, special_tokens=specials, show_progress=False)
    model = json.loads(trained.to_str())["model"]
    return kind(vocab=model["vocab"], merges=[tuple(pair) for pair in model["merges"]])


SIZES = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
SPECIALS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]

# It lacks `{` and `}`, as T5 does.
signs = [own for own in string.ascii_lowercase + string.digits + string.punctuation if own not in "{}"]
pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *signs, *(f"##{own}" for own in signs[:36])]
bert = tf.BertTokenizer(vocab={piece: at for at, piece in enumerate(pieces)})
save("encoder", tf.BertForMaskedLM(tf.BertConfig(vocab_size=len(bert), max_position_embeddings=66, **SIZES)), bert)

gpt = byte_level(tf.GPT2Tokenizer, ["<|endoftext|>"])
config = tf.GPT2Config(
    vocab_size=len(gpt), n_positions=66, n_embd=32, n_layer=1, n_head=2, bos_token_id=0, eos_token_id=0
)
save("decoder", tf.GPT2LMHeadModel(config), gpt)

# As CodeT5: T5 with RoBERTa's tokenizer, whose extra tokens are listed as objects.
roberta = byte_level(tf.RobertaTokenizer, [*SPECIALS, "<extra_id_0>"])
ids = {"decoder_start_token_id": 1, "pad_token_id": 1, "eos_token_id": 2}
config = tf.T5Config(vocab_size=len(roberta), d_model=32, d_kv=16, d_ff=64, num_layers=1, num_heads=2, **ids)
save("encoder-decoder", tf.T5ForConditionalGeneration(config), roberta)
extra = [{"content": "<extra_id_0>", "single_word": False, "lstrip": True, "rstrip": False, "normalized": True}]
(root / "encoder-decoder" / "special_tokens_map.json").write_text(json.dumps({"additional_special_tokens": extra}))

# As UniXcoder.
modal = byte_level(tf.RobertaTokenizer, [*SPECIALS, "<encoder-only>"])
save("modal", tf.RobertaModel(tf.RobertaConfig(vocab_size=len(modal), max_position_embeddings=66, **SIZES)), modal)

save("own-code", tf.BertModel(tf.BertConfig(vocab_size=len(bert), **SIZES)), bert)
(root / "own-code" / "own.py").write_text(
    """from transformers import BertConfig, BertModel

class OwnConfig(BertConfig):
    model_type = "own"

class OwnModel(BertModel):
    config_class = OwnConfig
"""
)
file = root / "own-code" / "config.json"
classes = {"AutoConfig": "own.OwnConfig", "AutoModel": "own.OwnModel"}
file.write_text(json.dumps({**json.loads(file.read_text()), "model_type": "own", "auto_map": classes}))
