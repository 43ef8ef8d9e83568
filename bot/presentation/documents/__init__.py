"""One write-up, set as Word, LaTeX or Markdown."""

from bot.presentation.documents.manuscript import Manuscript, manuscript_of

__all__ = ["Manuscript", "manuscript_of"]
