"""A player's chips as the public API shows them, against what the records say that they should be."""

from collections import Counter

WELCOME_CHIPS = 10_000
BUY_IN_STAKES = 7
BUY_IN_STAKES_FOR_PLACES = 20


def net(deals, seat, stake):
    return sum(3 * stake if deal["winner"] == seat else -stake for deal in deals)


def paid(deals, seat, stake):
    """Under any terms. The audit holds the payments against the moves."""
    payments = [payment for deal in deals for payment in deal["payments"]]
    return stake * sum(each["points"] * ((each["to"] == seat) - (each["from"] == seat)) for each in payments)


def check_wallet(client, stake, nets, buy_in_stakes=BUY_IN_STAKES):
    """`nets` has the result of each session that the client has played, by table."""
    lines, buy_in = [], buy_in_stakes * stake
    while page := client.get(f"/api/me/statement/?offset={len(lines)}")["items"]:
        lines += page
    owed = [("welcome", None, WELCOME_CHIPS), *(("buy_in", table_id, -buy_in) for table_id in nets)]
    owed += [("payout", table_id, buy_in + chips) for table_id, chips in nets.items() if buy_in + chips]
    assert Counter((line["kind"], line["table"], line["amount"]) for line in lines) == Counter(owed)
    me = client.get("/api/me/")
    assert (me["balance"], me["held"]) == (WELCOME_CHIPS + sum(nets.values()), 0)


def check_audit(site):
    audit = site.manage("ledger_audit")
    assert audit.returncode == 0, audit.stdout + audit.stderr
