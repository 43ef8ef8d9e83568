"""What people would otherwise write: python-telegram-bot's defaults, pandas and scikit-learn."""

import io
import os

import pandas as pd
from sklearn.metrics import cohen_kappa_score
from telegram.ext import ApplicationBuilder, MessageHandler, filters


async def on_text(update, _):
    counts = [int(word) for word in update.message.text.split()]
    value = cohen_kappa_score([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=counts)
    await update.message.reply_text(f"κ = {value:.4f}")


async def on_file(update, _):
    content = await (await update.message.document.get_file()).download_as_bytearray()
    frame = pd.read_csv(io.BytesIO(content))
    value = cohen_kappa_score(frame.iloc[:, -2], frame.iloc[:, -1])
    await update.message.reply_text(f"κ = {value:.4f}")


if __name__ == "__main__":
    root = os.environ["TELEGRAM_API_URL"]
    builder = ApplicationBuilder().token(os.environ["TELEGRAM_BOT_TOKEN"])
    app = builder.base_url(f"{root}/bot").base_file_url(f"{root}/file/bot").build()
    app.add_handlers(
        [MessageHandler(filters.TEXT, on_text), MessageHandler(filters.Document.ALL, on_file)]
    )
    app.run_polling()
