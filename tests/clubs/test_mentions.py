import pytest

from clubs.mentions import Mentions


@pytest.mark.parametrize(
    ("names", "others", "text", "left"),
    [
        (["Ana"], [], "Ana, Diana, Anabel, ANA's", "X, Diana, Anabel, X's"),
        (["Ana"], ["Ana María", "Eva Ana"], "Ana María, Eva Ana / Ana", "Ana María, Eva Ana / X"),
        (["Ana María"], ["Ana", "María"], "Ana / Ana María", "Ana / X"),
        (["Ana", "Ana Reyes"], [], "Ana Reyes won", "X won"),
        (["Ana", ""], ["ana@example.org", ""], "Ana: ana@example.org", "X: ana@example.org"),
        (["রহিম"], [], "রহিম / রহিমা", "X / রহিমা"),
        (["王伟"], ["王伟明"], "请王伟和王伟明来", "请X和王伟明来"),
        (["A. (Jr.)"], [], "A. (Jr.) and AB (Jr.)", "X and AB (Jr.)"),
    ],
)
def test_name_is_found_only_where_it_stands_whole(names, others, text, left):
    assert Mentions(names, others).replaced(text, "X") == left
