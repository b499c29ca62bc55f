"""Records what Hugging Face's `transformers` makes of conversations.json, in reference.json.

The tests in tests/real hold our engine to that file. This script needs `torch` and `transformers`.
"""

import copy
import json
from pathlib import Path
from typing import Any

import torch
import transformers

MODEL = "ibm-granite/granite-4.0-350m"
MOST_TOKENS = 96
HERE = Path(__file__).parent

Json = dict[str, Any]


def with_parsed_arguments(messages: list[Json]) -> list[Json]:
    """On the wire a call's arguments are a string, but `transformers` takes an object."""
    messages = copy.deepcopy(messages)
    for message in messages:
        for call in message.get("tool_calls", []):
            call["function"]["arguments"] = json.loads(call["function"]["arguments"])
    return messages


def step(logits: torch.Tensor) -> list[tuple[int, float]]:
    """The two best tokens and the worst one, each with its score."""
    tokens: list[int] = [*logits.topk(2).indices.tolist(), int(logits.argmin())]
    return [(token, round(float(logits[token]), 4)) for token in tokens]


def record(tokenizer: Any, model: Any, request: Json) -> Json:
    messages = with_parsed_arguments(request["messages"])
    prompt = tokenizer.apply_chat_template(
        messages, tools=request.get("tools"), add_generation_prompt=True, tokenize=False
    )
    tokens: list[int] = tokenizer.encode(prompt, add_special_tokens=False)
    output = model.generate(
        torch.tensor([tokens]),
        do_sample=False,
        max_new_tokens=MOST_TOKENS,
        output_logits=True,
        return_dict_in_generate=True,
    )
    steps = [step(logits[0]) for logits in output.logits]
    return {"request": request, "prompt": prompt, "tokens": tokens, "steps": steps}


def main() -> None:
    # AutoTokenizer may build a tokenizer of its own. This class follows the model's tokenizer.json.
    tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(MODEL)
    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    requests: list[Json] = json.loads((HERE / "conversations.json").read_text(encoding="utf-8"))

    cases = [json.dumps(record(tokenizer, model, one), ensure_ascii=False) for one in requests]
    about = f"{MODEL} in float32, transformers {transformers.__version__}, torch {torch.__version__}"
    text = f'{{"about": "{about}", "cases": [\n' + ",\n".join(cases) + "\n]}\n"
    (HERE / "reference.json").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
