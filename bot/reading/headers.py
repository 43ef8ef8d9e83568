"""What a column's name hints at. Hints only break ties: the contents decide first."""

import re
import unicodedata
from enum import Flag, auto
from functools import lru_cache


class Role(Flag):
    NONE = 0
    RATER = auto()
    STUDENT = auto()
    ITEM = auto()
    LABEL = auto()
    VARIABLE = auto()
    COUNT = auto()
    TOTAL = auto()
    SUMMARY = auto()
    KEY = auto()
    FINAL = auto()
    FLAG = auto()
    NOTE = auto()
    TIME = auto()
    PROCESS = auto()
    BACKGROUND = auto()
    IDENTIFIER = auto()
    ASIDE = FLAG | NOTE | PROCESS
    BOOKKEEPING = ASIDE | FINAL | TIME | BACKGROUND | COUNT | TOTAL | IDENTIFIER


_WORDS = {
    Role.RATER: """rater coder reviewer annotator judge observer reader grader marker scorer
        screener assessor evaluator examiner expert worker labeler labeller doctor dr radiologist
        pathologist nurse clinician physician listener respondent user username interviewer auditor
        inspector appraiser operator referee abstractor extractor tagger turker annot obs
        evaluador evaluadora codificador revisor revisora observador juez anotador lector corrector
        experto avaliador avaliadora juiz corretor leitor examinador evaluateur evaluatrice codeur
        juge observateur lecteur correcteur annotateur relecteur examinateur valutatore giudice
        codificatore osservatore revisore lettore annotatore esperto kodierer codierer bewerter
        beurteiler gutachter beobachter prufer experte эксперт оценщик кодировщик наблюдатель
        рецензент судья разметчик аннотатор врач асессор""",
    Role.STUDENT: """student pupil learner trainee candidate alumno alumna estudiante aluno aluna
        estudante eleve etudiant studente alunno schuler ученик студент""",
    Role.ITEM: """id item unit subject case patient sample question q sq
        clip image photo video essay
        segment article paper document doc text sentence tweet post record key task hit stimulus
        title
        abstract content texto texte testo текст titulo titre titolo titel study specimen
        slide file no nr num index row pmid doi caso paciente pregunta muestra
        sujeto articulo pergunta questao amostra artigo cas sujet echantillon paziente domanda
        campione soggetto fall frage probe объект пациент вопрос номер случай образец""",
    Role.LABEL: """label answer choice decision rating code value score category class grade
        response verdict annotation judgment judgement vote etiqueta respuesta categoria codigo
        calificacion rotulo resposta decisao classificacao avaliacao etiquette reponse categorie
        etichetta risposta decisione giudizio voto antwort bewertung urteil kategorie entscheidung
        оценка метка ответ решение категория""",
    Role.VARIABLE: """variable attribute criterion criteria dimension aspect measure field metric
        criterio atributo variavel critere attribut variabile merkmal kriterium критерий признак
        переменная""",
    Role.COUNT: """count n freq frequency weight wt frecuencia recuento frequencia contagem effectif
        frequence frequenza conteggio anzahl haufigkeit частота количество""",
    Role.TOTAL: """total sum all σ tot suma soma totais totaux somme totale somma summe gesamt
        insgesamt summa итого всего сумма""",
    Role.SUMMARY: """mean average avg median sd stdev kappa κ percent percentage media promedio
        moyenne mittelwert durchschnitt среднее каппа""",
    Role.KEY: """key correct solution gabarito chave clave solucion correcta correta corrige cle
        chiave soluzione corretta losung musterlosung schlussel ключ эталон правильный""",
    Role.FINAL: """consensus final majority adjudicated adjudication adjudicator resolved resolution
        reconciled agreed gold truth reference tiebreak tiebreaker arbiter aggregate aggregated
        consenso mayoria maioria majorite finale definitivo definitiva maggioranza konsens konsensus
        mehrheit
        endgultig консенсус итог итоговая итоговое итоговый""",
    Role.FLAG: """agree agreement match conflict disagree disagreement discrepancy diff difference
        same concordant discordant acuerdo coincide acordo concordancia accord accordo concordanza
        ubereinstimmung konflikt согласие совпадение""",
    Role.NOTE: """note comment remark reason rationale justification explanation memo feedback
        confidence conf certainty comentario notas observacion observacao observacoes motivo
        confianza confianca commentaire remarque confiance commento commenti sicurezza kommentar
        notiz notizen bemerkung anmerkung sicherheit комментарий примечание уверенность""",
    Role.TIME: """date time timestamp duration created updated seconds sec minutes fecha hora tiempo
        data tempo carimbo horodateur duree datum zeit zeitstempel dauer дата время""",
    Role.PROCESS: """status done viewed seen checked completed complete finished progress batch
        version consent verified flag flagged skipped cancelled reviewed email ip estado lote statut
        stato статус""",
    Role.BACKGROUND: """side fold split semester
        year age sex gender site group experience country language latitude
        longitude ano edad sexo idade grupo annee sexe groupe anno eta sesso gruppo jahr alter
        geschlecht gruppe год возраст пол группа""",
}
# Not \w, which would cut words at the vowel signs of Indic scripts.
_TOKEN = re.compile(r"\d+|[^\s\d!-/:-@\[-`{-~¡-¿×\u2010-\u2bff]+")
_CAMEL = re.compile(r"(?<=[a-zа-я])(?=[A-ZА-Я])|(?<=[A-Z])(?=[A-Z][a-z])")
_ORDINALS = frozenset(
    {"one", "two", "three", "first", "second", "third", "ii", "iii", "iv", "st", "nd", "rd", "th"}
)
_LONGEST_NAME = 4  # In words; a longer header is a question or a sentence.


def plain(text: str) -> str:
    """Lower case, without accents."""
    letters = unicodedata.normalize("NFD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def spans(name: str) -> list[tuple[int, int]]:
    """Where each word or number stands in a name such as costCoder_1."""
    result: list[tuple[int, int]] = []
    for match in _TOKEN.finditer(name):
        cuts = [match.start() + cut.start() for cut in _CAMEL.finditer(match[0])]
        result += zip([match.start(), *cuts], [*cuts, match.end()], strict=True)
    return result


def words(name: str) -> list[str]:
    return [plain(name[start:end]) for start, end in spans(name[:200])]


@lru_cache(maxsize=1)
def _index() -> dict[str, Role]:
    index: dict[str, Role] = {}
    for role, listed in _WORDS.items():
        for word in map(plain, listed.split()):
            index[word] = index.get(word, Role.NONE) | role
    return index


def role(name: str) -> Role:
    found, tokens, index = Role.NONE, words(name), _index()
    for word in tokens:
        singulars = (word, word.removesuffix("s"), word.removesuffix("es"))[
            : 1 + 2 * (len(word) > 3)
        ]
        found |= next((index[form] for form in singulars if form in index), Role.NONE)
    if len(tokens) == 2 and tokens[0] in ("r", "ann", "rev") and tokens[1].isdecimal():
        found |= Role.RATER
    if "id" in tokens:
        found = found & ~Role.NOTE | Role.IDENTIFIER
    if tokens[-2:] == ["completed", "by"]:
        return Role.RATER
    if sum(len(word) > 1 and not word.isdecimal() for word in tokens) > _LONGEST_NAME:
        return found & (Role.ITEM | Role.NOTE | Role.LABEL | Role.RATER)
    return found


def stem(name: str) -> str | None:
    """What Coder 1 and Coder B have in common; None for a name that is in no series."""
    tokens = words(name)
    numbered = any(word.isdecimal() for word in tokens)
    kept = [
        word
        for word in tokens
        if not (
            word.isdecimal()
            or word in _ORDINALS
            or (len(word) == 1 and word.islower() and not numbered)
        )
    ]
    return " ".join(kept) if len(kept) < len(tokens) else None
