"""Find what changed in meaning between two versions of some terms."""

from pathlib import Path

import spacy_sts

OLD = """# Returns

1. Shoes can be returned within 45 days.
2. We pay for the postage, and the refund is sent by cheque.
3. Sale items are excluded.
"""
NEW = """# Returns

1. Shoes can be returned within 30 days.
2. We pay for the postage. The refund is sent by cheque.
3. A receipt is required.
4. Sale items are excluded.
"""

nlp = spacy_sts.load()
diff = nlp(OLD)._.sts_diff(NEW)
print(diff)
Path("changes.html").write_text(diff.to_html(), encoding="utf-8")
