"""Fine-tunes a Hugging Face encoder to classify code, with transformers' Trainer.

treemill mine rows.jsonl -o out/table --split row --storage parquet
python huggingface_trainer.py out/table FacebookAI/roberta-base out/model
"""

import sys

import torch
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    EvalPrediction,
    Trainer,
    TrainingArguments,
    set_seed,
)

import treemill


def main(folder: str, name: str, output: str, epochs: int = 3, learning_rate: float = 5e-5) -> float:
    set_seed(0)
    dataset = treemill.open_dataset(folder, storage="parquet")
    classes = treemill.build_vocabularies(dataset).classes
    ids = {label: number for number, label in enumerate(classes)}
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name, label2id=ids, id2label=dict(enumerate(classes)))

    def collate(samples: list[treemill.Sample]) -> dict[str, torch.Tensor]:
        codes = [sample["code"] for sample in samples]
        inputs = tokenizer(codes, padding=True, truncation=True, max_length=256, return_tensors="pt")
        return {**inputs, "labels": torch.tensor([ids.get(sample["label"], treemill.NO_CLASS) for sample in samples])}

    def score(answers: EvalPrediction) -> dict[str, float]:
        logits, labels = torch.tensor(answers.predictions), torch.tensor(answers.label_ids)
        return {"accuracy": (logits.argmax(dim=1) == labels).float().mean().item()}

    # By default the Trainer drops each key that the model does not take, before `collate` sees it.
    arguments = TrainingArguments(
        output, num_train_epochs=epochs, learning_rate=learning_rate, save_strategy="no", remove_unused_columns=False
    )
    trainer = Trainer(
        model, arguments, collate, dataset["train"], dataset["val"], processing_class=tokenizer, compute_metrics=score
    )
    trainer.train()
    trainer.save_model()
    accuracy: float = trainer.evaluate()["eval_accuracy"]
    print(f"accuracy {accuracy:.1%}")
    return accuracy


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3])
