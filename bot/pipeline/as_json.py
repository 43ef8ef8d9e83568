"""The figures of `ask --json`."""

from typing import Any

from bot import figures
from bot.analysis import Findings, Report
from bot.i18n import voice
from bot.presentation import terms


def figures_of(findings: Findings) -> dict[str, Any]:
    left_out = [
        {"what": each.name or each.count, "reason": each.reason.value, "cells": each.cells}
        for each in findings.reading.ledger.left_out
    ]
    return {
        "results": list(map(result_figures, findings.reports)),
        "summary": figures.summary(findings),
        "comparisons": list(map(figures.comparison, findings.contrasts)),
        "left_out": left_out,
    }


def result_figures(report: Report) -> dict[str, Any]:
    sample = report.sample
    return {
        "name": sample.variable or (sample.raters[1] if sample.has_reference else None),
        "group": sample.group,
        "occasion": sample.occasion,
        "within": sample.within,
        "level": sample.scale.level,
        "headline": report.key,
        "n": report.headline.n or None,
        "raters": report.raters,
        "categories": terms.category_names(report, voice(report.preferences.language))
        if report.result.shape.is_coded
        else [],
        "stats": figures.statistics(report),
    }
