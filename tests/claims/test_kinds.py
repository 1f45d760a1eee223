import pytest
from support import SCORES, all_pass, table, texts


@pytest.mark.parametrize(
    "text",
    [
        "See Section 3.2, Figure 4 and Table 2.",
        "Smith et al. (2021) and others [12, 14] studied this in 2019.",
        "We ran Python 3.11 with ResNet-50 and GPT-4 on CIFAR-10.",
        "## 4.1 Results",
        "见第3.2节和表2。",
        table(["Method", "Accuracy"], ["Mixup", "TBD"], ["Cutout", ""]),
    ],
)
def test_no_claim(check, text):
    assert check(text).claims == ()


@pytest.mark.parametrize(
    "text",
    [
        "We use a learning rate of 3e-4 and a batch size of 64.",
        "Each model was trained for 20 epochs with 3 seeds.",
        "The threshold was set to 0.5.",
    ],
)
def test_settings(check, text):
    assert {claim.kind for claim in check(text).claims} == {"setting"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("With a batch size of 64, the loss reached 0.5.", ["0.5"]),
        ("As shown in Table 2, 94.4 is the top score.", ["94.4"]),
        ("## Setup\n\nThe model achieves an accuracy of 90.", ["90"]),
        ("The loss was 0.42 ± 0.03.", ["0.42", "0.03"]),
        ("The server handled 2019 requests per second.", ["2019"]),
    ],
)
def test_results(check, text, expected):
    assert texts(check(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Mixup erreicht eine Genauigkeit von {},3 %.",
        "Mixup alcanza una exactitud del {},3 %.",
        "Mixup的准确率为{}.3%。",
        "Mixupの正解率は{}.3%でした。",
    ],
)
def test_other_languages(check, text):
    assert all_pass(check(text.format(87), SCORES))
    assert check(text.format(93), SCORES).decision != "pass"
