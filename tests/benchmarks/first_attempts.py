"""How often a model's replies pass their contract at the first attempt, over two questions for each protocol.

    python tests/benchmarks/first_attempts.py MODEL.gguf [--seed N]

The runs go to the usual store, where `counterpanel runs show ID --attempts` has every reply.
"""

import argparse

import counterpanel
from counterpanel.userdata.home import store_path
from counterpanel_engine.store.store import open_store
from counterpanel_resources import load

EXAMPLES = load("examples")
QUESTIONS = [
    (counterpanel.audit, EXAMPLES["audit"]["question"], {"draft": EXAMPLES["audit"]["draft"]}),
    (
        counterpanel.audit,
        "A tank holds 240 litres and is one third full. A pump adds 12 litres a minute while a leak loses 2 litres "
        "a minute. After how many minutes is the tank full?",
        {},
    ),
    (counterpanel.panel, EXAMPLES["panel"]["question"], {"options": EXAMPLES["panel"]["options"]}),
    (
        counterpanel.panel,
        "Our team of five runs one web app with 300 customers on a single server, and deploys twice a week. "
        "A colleague says that we must split it into microservices this year or we will not be able to grow. "
        "Is she right?",
        {},
    ),
    (counterpanel.review, EXAMPLES["review"]["question"], {"options": EXAMPLES["review"]["options"]}),
    (
        counterpanel.review,
        "I run a bakery that makes a profit of 3,000 euros a month. A second shop across town is for rent at "
        "2,200 euros a month on a five-year lease, and fitting it out would take all of my 40,000 euros of savings. "
        "My only trained baker retires in June. What should I do?",
        {},
    ),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    passed = asked = 0
    for protocol, question, more in QUESTIONS:
        plans = []
        run = protocol(
            question, models=arguments.model, seed=arguments.seed, confirm=lambda p, to=plans: not to.append(p), **more
        )
        with open_store(store_path()) as store:
            first = [attempt for attempt in store.attempts(run.id) if attempt.attempt == 1]
        problems = [f"{attempt.seat}: {attempt.problem}" for attempt in first if attempt.problem]
        passed, asked = passed + len(first) - len(problems), asked + len(first)
        took = f"{run.seconds:.0f} s, planned {plans[0].minutes * 60:.0f} s"
        print(
            run.id, run.kind, run.verdict or run.status, f"{len(first) - len(problems)}/{len(first)}", took, flush=True
        )
        print(*(f"  {problem}\n" for problem in problems), sep="", end="")
    print(f"{passed} of {asked} replies passed at the first attempt ({passed / asked:.1%})")


if __name__ == "__main__":
    main()
