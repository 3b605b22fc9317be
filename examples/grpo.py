"""Trains a model to repair code, for a few steps of TRL's GRPO, with mutagrade as the reward.

    pip install trl
    mutagrade derive drills --count 4 --language python
    mutagrade prompts --suite drills --out prompts.jsonl
    python grpo.py drills prompts.jsonl

The defaults suit a CPU, and only show that the parts fit. docs/training.md has one run's output.
"""

import argparse
from typing import Any

import mutagrade
import torch
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

# GRPO compares this many completions of one prompt, and each step here has one prompt.
GROUP_SIZE = 4


def as_chat(row: dict[str, Any]) -> dict[str, Any]:
    """Makes a row's prompt a user's message, so that TRL applies the model's chat template."""
    return {"prompt": [{"role": "user", "content": row["prompt"]}]}


def main() -> None:
    parser = argparse.ArgumentParser(description="Run a few steps of GRPO on a suite.")
    parser.add_argument("suite", help="the suite's folder")
    parser.add_argument("prompts", help="a file that `mutagrade prompts` wrote")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=4)
    parser.add_argument("--tokens", type=int, default=96, help="the longest completion")
    parser.add_argument("--out", default="grpo-model", help="where the trained model goes")
    args = parser.parse_args()

    # Each row also has `task_id` and `language`, which TRL hands to the reward.
    dataset = Dataset.from_json(args.prompts).map(as_chat)
    has_gpu = torch.cuda.is_available()
    config = GRPOConfig(
        output_dir=args.out,
        max_steps=args.steps,
        num_generations=GROUP_SIZE,
        per_device_train_batch_size=GROUP_SIZE,
        max_completion_length=args.tokens,
        temperature=0.7,
        use_cpu=not has_gpu,
        bf16=has_gpu,
        gradient_checkpointing=has_gpu,
        model_init_kwargs={"dtype": "float32"},
        logging_steps=1,
        save_strategy="no",
        report_to="none",
    )
    with mutagrade.Reward(args.suite) as reward:
        trainer = GRPOTrainer(args.model, reward_funcs=reward, args=config, train_dataset=dataset)
        trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    main()
