"""The one error that a user is meant to see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

MOST_CHOICES_LISTED = 12


class InputError(Exception):
    """Bad input or set-up. The message names the cause and what to change; the exit code is 2."""


class Mistakes:
    """Gathers errors, so that a user can mend them all in one go."""

    def __init__(self) -> None:
        self._messages: list[str] = []

    def add(self, message: str) -> None:
        self._messages.append(message)

    @contextmanager
    def gathered(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.add(str(error))

    def __len__(self) -> int:
        return len(self._messages)

    def as_error(self) -> InputError:
        return InputError("\n".join(dict.fromkeys(self._messages)))


def suggest(found: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest choice, or all of them."""
    valid = list(choices)
    folded = {choice.casefold(): choice for choice in valid}
    if nearest := get_close_matches(found.casefold(), folded, n=1):
        return f"Did you mean {folded[nearest[0]]!r}?"
    if not valid:
        return "There is nothing to choose from."
    listed = ", ".join(repr(choice) for choice in valid[:MOST_CHOICES_LISTED])
    others = len(valid) - MOST_CHOICES_LISTED
    return f"The choices are {listed}{f' and {others:,} more' if others > 0 else ''}."
