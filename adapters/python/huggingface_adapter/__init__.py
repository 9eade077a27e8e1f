"""Runs and fine-tunes Hugging Face models. `huggingface.py` starts it."""
