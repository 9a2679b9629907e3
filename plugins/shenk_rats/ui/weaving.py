"""Letting the players rework a newly woven web."""

from shenk import Choice, Illegal, Table, Text, World
from shenk_rats.rules import citations, web
from shenk_rats.state import FACT, Hatred, Link
from shenk_rats.table_gm.characters import describe_link


def edit_web(table: Table, settled: set[str]) -> None:
    """Let the player reword, add and cut links. Older links, in `settled`, are left alone."""
    actions = {"keep": "Keep it", "reword": "Reword a link", "add": "Add one", "cut": "Cut one"}

    def links() -> dict[str, str]:
        new = (link for link in table.all(Link) if link.id not in settled)
        return {link.id: web.description(table, link).text for link in new}

    def can_cut(id: str) -> bool:
        a, b = (table.get(Hatred, end) for end in table.get(Link, id).ends)
        return not (web.fault(table, a, without=b.id) or web.fault(table, b, without=a.id))

    def check(action: str) -> None:
        if action == "cut" and not any(map(can_cut, links())):
            raise Illegal(f"No link can be spared until you add one. {citations.WEB.text}")
        if action == "add" and not any(_unlinked(table, h.id) for h in table.all(Hatred)):
            raise Illegal("Everything is linked to everything already.")

    def pick(prompt: str, options: dict[str, str]) -> str:
        return table.ask(Choice("link", prompt, next(iter(options)), options))

    table.say("view", "The web", (["·", text] for text in links().values()))
    while (action := table.ask(Choice("web", "This web?", "keep", actions, check=check))) != "keep":
        if action == "cut":
            options = {id: text for id, text in links().items() if can_cut(id)}
            link = table.get(Link, pick("These can be spared. Cut which?", options))
            table.remove(web.description(table, link))
            table.remove(link)
            continue
        if action == "add":
            open_ends = {h.id: h.name for h in table.all(Hatred) if _unlinked(table, h.id)}
            a = pick("Link which hatred?", open_ends)
            b = pick("To which?", _unlinked(table, a))
            ends = table.get(Hatred, a), table.get(Hatred, b)
            fact = web.connect(table, *ends, describe_link(table, *ends))
        else:
            fact = web.description(table, table.get(Link, pick("Reword which?", links())))
        question = Text("description", "How are they linked?", fact.text, FACT)
        web.reword(table, fact, table.ask(question))
        counts = [len(web.links_of(table, hatred.id)) for hatred in table.all(Hatred)]
        if action == "add" and max(counts) > 2 * min(counts):
            table.say(
                "warning", "The web is lopsided. That is allowed, but an even one plays best."
            )


def _unlinked(world: World, id: str) -> dict[str, str]:
    linked = {id, *web.neighbours(world, id)}
    return {hatred.id: hatred.name for hatred in world.all(Hatred) if hatred.id not in linked}
