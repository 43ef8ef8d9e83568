"""Imported once by the process that workers are forked from, so that they share what it loads."""

import gc

import scipy.special  # noqa: F401

import bot.workers.process  # noqa: F401
from bot.pipeline import Job, answer
from bot.presentation.final_dataset import state_words
from bot.reading.formats.delimited import decoded

state_words()  # loads every catalog
decoded("sí".encode("cp1252"))
answer(Job("kappa for 40 10 5 45"))
answer(Job("item,Coder 1,Coder 2\n" + "".join(f"{n},{n % 2},{n % 3 % 2}\n" for n in range(12))))
gc.freeze()  # A collection would write to every object, and so copy the shared pages.
