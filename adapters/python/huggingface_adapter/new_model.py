"""Fits a pretrained model to a task: its head, its vocabulary and its way of decoding."""

from __future__ import annotations

import copy
from dataclasses import asdict

import torch
import transformers

from huggingface_adapter.encoding import Encoder, Settings
from huggingface_adapter.loading import RefusalError, Source, Untyped
from huggingface_adapter.network import Network
from huggingface_adapter.server import HEADS, purpose_of


def new_network(source: Source, settings: Settings, classes: list[str] | None, characters: list[str]) -> Network:
    """`characters` are those of the training texts."""
    tokenizer, config = source.tokenizer(), source.config()
    # T5 has no token for `{` or `<`, so it could neither read nor write them.
    unknown = tokenizer.unk_token_id
    tokenizer.add_tokens([own for own in characters if unknown in tokenizer.encode(own, add_special_tokens=False)])
    encoder = Encoder(tokenizer, config, settings)
    purpose = purpose_of(settings.task, encoder)
    if classes:
        config.id2label = dict(enumerate(classes))
        config.label2id = {name: at for at, name in enumerate(classes)}
        config.problem_type = "single_label_classification"

    if purpose == "generation" and not config.is_encoder_decoder:
        model = with_decoder(source, encoder)
    else:
        model = load_body(source, HEADS[purpose], config)
    for part in (model.encoder, model.decoder) if isinstance(model, transformers.EncoderDecoderModel) else (model,):
        if len(tokenizer) > part.get_input_embeddings().num_embeddings:
            part.resize_token_embeddings(len(tokenizer))
    model.config.pad_token_id = tokenizer.pad_token_id
    if model.can_generate():
        # The pretrained settings may forbid repeats or short answers, which suits news and not code.
        model.generation_config = transformers.GenerationConfig(
            decoder_start_token_id=first_of_answer(model, encoder),
            eos_token_id=encoder.end,
            pad_token_id=tokenizer.pad_token_id,
            max_new_tokens=encoder.max_label_tokens,
        )
    model.config.treemill = asdict(settings)
    return Network(model, encoder)


def load_body(source: Source, head: str, config: Untyped) -> Untyped:
    # In 16 bits, as many models are published, small updates would be rounded away.
    model, missing = source.model(head, config=config, dtype=torch.float32, ignore_mismatched_sizes=True)
    if 2 * len(missing) > len(model.state_dict()):
        raise RefusalError(f"The weights of {source.name} do not fit a {type(model).__name__}: it has no {missing[0]}.")
    return model


def with_decoder(source: Source, encoder: Encoder) -> Untyped:
    """An encoder alone cannot write. Its decoder starts as a copy of it, with new attention to the input."""
    config = source.config()
    decoder_config = copy.deepcopy(config)
    decoder_config.is_decoder = decoder_config.add_cross_attention = True
    model = transformers.EncoderDecoderModel(
        encoder=load_body(source, HEADS["vectors"], config),
        decoder=source.model(HEADS["continuation"], config=decoder_config, dtype=torch.float32)[0],
    )
    model.config.decoder_start_token_id = encoder.tokenizer.cls_token_id
    return model


def first_of_answer(model: Untyped, encoder: Encoder) -> int | None:
    """Asked of the model, since PLBART and mBART start from an answer's last token, whatever their config says."""
    if not hasattr(model, "prepare_decoder_input_ids_from_labels"):
        return getattr(model.config, "decoder_start_token_id", None)
    labels = torch.tensor([encoder.label("a").ids])
    return int(model.prepare_decoder_input_ids_from_labels(labels=labels)[0, 0])
