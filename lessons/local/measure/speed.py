"""Times OpenAI-style servers on the same prompts, taking turns.

Usage: python speed.py LABEL,MODEL,URL ...   such as ours,granite,http://127.0.0.1:8027/v1
"""

import json
import statistics
import sys
import time
import urllib.request
import uuid
from dataclasses import dataclass

ROUNDS = 3
TOKENS_TO_WRITE = 64
# About as many tokens as the first request of an agent with ten tools.
ORDERS = "".join(f"Order {n}: {n % 7 + 1} tins of sencha, for the shop in town.\n" for n in range(48))
TASK = "Write a long story about this tea shop."


@dataclass
class Speed:
    prompt_tokens: int
    reading: float
    writing: float


def measure(model: str, url: str, opening: str) -> Speed:
    """`opening` is new each time, so no server can reuse its work on an earlier prompt."""
    body = {
        "model": model,
        "messages": [{"role": "system", "content": opening}, {"role": "user", "content": ORDERS + TASK}],
        "temperature": 0,
        "max_tokens": TOKENS_TO_WRITE,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(f"{url}/chat/completions", json.dumps(body).encode(), headers)
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    start = time.perf_counter()
    arrivals: list[float] = []
    usage: dict[str, int] = {}
    with without_proxy.open(request, timeout=300) as response:
        for line in response:
            if line.startswith(b"data: {"):
                chunk = json.loads(line.removeprefix(b"data: "))
                usage = chunk.get("usage") or usage
                if chunk["choices"] and chunk["choices"][0]["delta"].get("content"):
                    arrivals.append(time.perf_counter())

    reading = usage["prompt_tokens"] / (arrivals[0] - start)
    writing = (usage["completion_tokens"] - 1) / (arrivals[-1] - arrivals[0])
    return Speed(usage["prompt_tokens"], reading, writing)


def summary(rates: list[float]) -> str:
    return f"{statistics.median(rates):.0f} ({min(rates):.0f} to {max(rates):.0f})"


def main() -> None:
    servers = [argument.split(",") for argument in sys.argv[1:]]
    if not servers or any(len(server) != 3 for server in servers):
        sys.exit(__doc__)

    speeds: dict[str, list[Speed]] = {label: [] for label, _, _ in servers}
    for _ in range(1 + ROUNDS):
        opening = str(uuid.uuid4().int)[:18]
        for label, model, url in servers:
            speeds[label].append(measure(model, url, opening))

    print("| Server | Prompt tokens | Read a second | Written a second |\n|---|---|---|---|")
    # The first round is left out, because it loads the model.
    for label, (_, *rounds) in speeds.items():
        reading = summary([speed.reading for speed in rounds])
        writing = summary([speed.writing for speed in rounds])
        print(f"| {label} | {rounds[0].prompt_tokens} | {reading} | {writing} |")


if __name__ == "__main__":
    main()
