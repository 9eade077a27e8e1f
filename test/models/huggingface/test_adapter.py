"""The adapter's parts, on the models of tiny_models.py in $TINY_MODELS. fine-tuning.slow.test.ts runs it."""

import math
import os
import shutil
from pathlib import Path

import pytest
import torch
import transformers
from huggingface_adapter.encoding import Settings
from huggingface_adapter.loading import RefusalError, Source
from huggingface_adapter.new_model import new_network
from huggingface_adapter.server import Server
from huggingface_adapter.tuning import Tuner, contrastive_losses

TINY = Path(os.environ["TINY_MODELS"])
KINDS = ["encoder", "encoder-decoder", "decoder"]
LONG = "size " * 100


def source(name):
    return Source(str(TINY / name), trusts_code=False)


def new(name, task, characters=(), **settings):
    torch.manual_seed(0)
    settings = Settings(task, separator=" Answer", max_label_tokens=8, keep="start", is_tuned=True, **settings)
    return new_network(source(name), settings, ["a", "b"] if task == "classification" else None, list(characters))


def test_a_tokenizer_like_codet5s_loads():
    with pytest.raises(TypeError):
        transformers.AutoTokenizer.from_pretrained(TINY / "encoder-decoder")
    assert source("encoder-decoder").tokenizer().convert_tokens_to_ids("<extra_id_0>") == 5


def test_a_long_prompt_keeps_its_prefix_and_its_end():
    encoder = Server.open(source("decoder"), "cpu", prefix="owner", max_label_tokens=10).encoder
    ids, is_cut, _ = encoder.input(f" {LONG}return this", is_prompt=True)
    assert is_cut and len(ids) <= 56
    assert encoder.decode(ids).startswith("owner size") and encoder.decode(ids).endswith("size return this")


def test_a_tuned_decoder_keeps_its_separator():
    encoder = new("decoder", "generation").encoder
    text = encoder.decode(encoder.input(f"public {LONG}", is_prompt=True).ids)
    assert text.startswith("public size") and text.endswith("size Answer")


def test_a_model_like_unixcoder_gets_its_mode():
    encoder = Server.open(source("modal"), "cpu").encoder
    tokens = encoder.tokenizer.convert_ids_to_tokens(encoder.input(LONG).ids)
    assert tokens[:3] == ["<s>", "<encoder-only>", "</s>"] and tokens[-1] == "</s>" and len(tokens) == 64


@pytest.mark.parametrize("name", ["encoder", "encoder-decoder"])
def test_short_inputs_are_as_the_tokenizer_gives_them(name):
    network = new(name, "classification")
    for texts in (["get size"], ["get size", "set name this"]):
        expected = network.encoder.tokenizer(*texts)
        batch = network.read([texts if len(texts) > 1 else texts[0]])
        assert batch["input_ids"].tolist() == [expected["input_ids"]]
    assert name != "encoder" or batch["token_type_ids"].tolist() == [expected["token_type_ids"]]


def test_a_long_text_leaves_room_for_the_other_of_its_pair():
    encoder = new("encoder", "classification", max_input_tokens=20).encoder
    for pair, counts in ([LONG, "name"], (16, 1)), (["size", "name " * 99], (1, 16)), ([LONG, "name " * 99], (8, 9)):
        tokens = encoder.tokenizer.convert_ids_to_tokens(encoder.input(pair).ids)
        assert (tokens.count("size"), tokens.count("name"), len(tokens)) == (*counts, 20)


def test_a_special_token_in_code_is_text():
    encoder = new("encoder-decoder", "generation").encoder
    assert encoder.input('x = "</s>"').ids.count(encoder.end) == 1
    assert encoder.decode(encoder.label("</s>").ids) == "</s>"


def test_characters_that_the_tokenizer_lacks_become_tokens():
    network = new("encoder", "generation", characters="a{}")
    assert network.encoder.decode(network.encoder.label("{ size }").ids) == "{ size }"
    assert network.log_probabilities(["{ }"], ["{ size }"]).isfinite().all()


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("task", ["generation", "classification", "search"])
def test_each_kind_learns_each_task_and_opens_in_plain_transformers(name, task, tmp_path):
    inputs = ["get size", "public void set name ( int value )", "return this . owner"]
    targets = {"generation": ["size", "set name", "owner"], "classification": ["a", "b", "a"]}.get(
        task, ["1", "2", "3"]
    )
    network = new(name, task)
    options = {"batchParts": 4 if task == "classification" else 1, "weightDecay": 0, "clipNorm": 1, "bfloat16": False}
    tuner = Tuner(network, {**options, "temperature": 0.05}, str(tmp_path), uses_cpu=True)
    samples = [{"input": own, "target": targets[at], "weight": 1, "group": at} for at, own in enumerate(inputs)]

    def parts():
        for step in range(30):
            yield from tuner.parts_of({"seed": step, "learningRate": 0.01, "samples": samples})
        raise SystemExit

    tuner.parts = parts()
    with pytest.raises(SystemExit):
        tuner.train()
    tuner.save_weights(tmp_path / "saved", {})

    server = Server.open(Source(str(tmp_path / "saved"), trusts_code=False), "cpu")
    vectors = [own["vector"] for own in server.answer({"inputs": inputs + targets, "vectors": True})]
    assert server.answer({"inputs": inputs[:1], "vectors": True})[0]["vector"] == pytest.approx(vectors[0], abs=1e-4)
    if task == "search":
        assert (torch.tensor(vectors[:3]) @ torch.tensor(vectors[3:]).T).argmax(1).tolist() == [0, 1, 2]
        return
    outputs = server.answer({"inputs": inputs, "targets": targets, "top": 2})
    assert [own["prediction"] for own in outputs] == targets
    (alone,) = server.answer({"inputs": inputs[:1]})
    assert alone["score"] == pytest.approx(outputs[0]["targetScore"], abs=1e-4)

    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path / "saved")
    if task == "classification":
        classifier = transformers.pipeline("text-classification", str(tmp_path / "saved"), device="cpu")
        assert classifier(inputs[0]) == [{"label": "a", "score": pytest.approx(alone["score"], abs=1e-4)}]
    else:
        is_decoder = name == "decoder"
        head = transformers.AutoModelForCausalLM if is_decoder else transformers.AutoModelForSeq2SeqLM
        ids = tokenizer(inputs[1] + " Answer" * is_decoder, return_tensors="pt").input_ids
        written = head.from_pretrained(tmp_path / "saved").generate(ids)[0, ids.shape[1] * is_decoder :]
        assert tokenizer.decode(written, skip_special_tokens=True).strip() == "set name"


def test_another_of_the_same_group_is_no_wrong_match():
    losses = contrastive_losses(torch.zeros(3, 3), torch.tensor([0, 0, 1]))
    assert losses.tolist() == pytest.approx([math.log(2), math.log(2), math.log(3)])


def test_a_folder_without_a_tokenizer_is_refused(tmp_path):
    shutil.copytree(TINY / "encoder", tmp_path / "bare", ignore=shutil.ignore_patterns("tokenizer*"))
    with pytest.raises(RefusalError, match="has no tokenizer"):
        Source(str(tmp_path / "bare"), trusts_code=False).tokenizer()


def test_a_missing_folder_is_named():
    with pytest.raises(RefusalError, match="There is no folder"):
        source("absent").config()


def test_remote_code_is_refused_without_a_question():
    with pytest.raises(RefusalError, match="--trust-remote-code"):
        Server.open(source("own-code"), "cpu")
