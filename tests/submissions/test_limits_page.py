import re

from grovelab import limits
from tools import samples


def test_the_page_states_every_limit_as_it_is_set():
    page = (samples.COURSE.root / "docs" / "submissions.md").read_text("utf-8")
    stated = {
        name: float(number.replace(",", "")) * (limits.MB if unit == " MB" else 1)
        for name, number, unit in re.findall(r"^\| `(\w+)` \| ([\d,.]+)( MB| s|) \|", page, re.M)
    }
    assert stated == {n: value for n, value in vars(limits).items() if n.isupper() and n != "MB"}
