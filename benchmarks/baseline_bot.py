"""What people would otherwise write: python-telegram-bot's defaults, pandas and scikit-learn."""

import io
import os

import krippendorff
import pandas as pd
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from telegram.ext import ApplicationBuilder, MessageHandler, filters


def pair(frame):
    return cohen_kappa_score(frame.iloc[:, -2], frame.iloc[:, -1])


def variables(frame):
    first, second = frame.columns[1::2], frame.columns[2::2]
    each = [cohen_kappa_score(frame[a], frame[b]) for a, b in zip(first, second, strict=True)]
    return each[0]


def students(frame):
    each = [cohen_kappa_score(frame["key"], frame[name]) for name in frame.columns[2:]]
    return each[0]


def crowd(frame):
    votes = pd.crosstab(frame["item"], frame["label"]).to_numpy()
    return krippendorff.alpha(value_counts=votes, level_of_measurement="nominal")


def panel(frame):
    return fleiss_kappa(aggregate_raters(frame.iloc[:, 1:].to_numpy())[0])


def measurements(frame):
    """ICC(2,1), by Shrout and Fleiss's mean squares."""
    scores = frame.iloc[:, 1:]
    n, k = scores.shape
    items, raters = k * scores.mean(axis=1).var(), n * scores.mean().var()
    total = scores.to_numpy().var() * n * k
    error = (total - items * (n - 1) - raters * (k - 1)) / (n - 1) / (k - 1)
    return (items - error) / (items + (k - 1) * error + k * (raters - error) / n)


PEERS = {peer.__name__: peer for peer in (pair, variables, students, crowd, panel, measurements)}


async def on_text(update, _):
    counts = [int(word) for word in update.message.text.split()]
    value = cohen_kappa_score([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=counts)
    await update.message.reply_text(f"κ = {value:.4f}")


async def on_file(update, _):
    content = await (await update.message.document.get_file()).download_as_bytearray()
    shape = update.message.document.file_name.removesuffix(".csv")
    value = PEERS[shape](pd.read_csv(io.BytesIO(content)))
    await update.message.reply_text(f"κ = {value:.4f}")


if __name__ == "__main__":
    root = os.environ["TELEGRAM_API_URL"]
    builder = ApplicationBuilder().token(os.environ["TELEGRAM_BOT_TOKEN"])
    app = builder.base_url(f"{root}/bot").base_file_url(f"{root}/file/bot").build()
    app.add_handlers(
        [MessageHandler(filters.TEXT, on_text), MessageHandler(filters.Document.ALL, on_file)]
    )
    app.run_polling()
