import pytest

from counterpanel_engine.protocols.suggestion import suggest


@pytest.mark.parametrize(
    ("question", "kind", "because"),
    [
        ("Should I put my savings into a food truck?", "review", "savings"),
        ("We are considering a $40,000 kitchen.", "review", "$40,000"),
        ("Dois-je signer ce bail ?", "review", "bail"),
        ("我应该辞职吗？", "review", "辞职"),
        ("Is it true that coffee dehydrates you?", "panel", "dispute"),
        ("What is a safe dose of paracetamol for a child?", "panel", "costly"),
        ("Czy powinienem rzucić pracę i otworzyć własną restaurację?", "panel", "Polish"),
        ("Can I take ibuprofen with warfarin?", "panel", "costly"),
        ("What is 15% of 240?", "audit", "worked out"),
        ("How much should I tip on $80 at 15%?", "audit", "worked out"),
        ("Write a function that reverses a list.", "audit", "running code"),
        ("What is the capital of Peru?", "answer", "panel"),
        ("Should I have tea?", "answer", "panel"),
    ],
)
def test_stakes_decide(question, kind, because):
    suggestion = suggest(question=question)
    assert (suggestion.setup.request.kind, because in suggestion.reason) == (kind, True)


def test_options_are_kept():
    assert suggest(["Tea", "Coffee"], question="What should I drink?").setup.request.options == ("Tea", "Coffee")
