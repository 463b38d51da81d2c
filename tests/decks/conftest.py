import pytest

from balance.errors import BalanceError
from balance.project.load import load_deck


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads text or bytes as deck.csv in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def load(content, **options):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "deck.csv").write_bytes(data)
        return load_deck("deck.csv", **options)

    return load


@pytest.fixture
def refusal(load):
    def refusal(content, **options):
        with pytest.raises(BalanceError) as caught:
            load(content, **options)
        return str(caught.value)

    return refusal
