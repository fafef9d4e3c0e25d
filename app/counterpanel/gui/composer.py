"""Where a question is written, and its plan is shown before it starts."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from counterpanel import wiring
from counterpanel.gui.model_picker import ModelPicker
from counterpanel.gui.task import Task
from counterpanel.gui.text_views import DocumentView
from counterpanel_engine.reports.blocks import Block
from counterpanel_engine.reports.documents import plan_document
from counterpanel_engine.requests import AuditRequest, PanelRequest, Request, ReviewRequest
from counterpanel_models.errors import InputError
from counterpanel_resources import load

_PROTOCOLS = {"review": "Review a decision", "panel": "Debate a question", "audit": "Check a numeric answer"}
_HINT = "Write a question, then choose “See the plan” for the seats, the time, and anything that leaves this machine."


class Composer(QWidget):
    start_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._prepared: wiring.Prepared | None = None
        self._may_start = True
        self.protocol = QComboBox()
        self.protocol.setAccessibleName("What to do")
        for kind, title in _PROTOCOLS.items():
            self.protocol.addItem(title, kind)
        self.example = QPushButton("Use the e&xample")
        self.question = QPlainTextEdit(tabChangesFocus=True, placeholderText="Give the facts and figures too.")
        self.options = QPlainTextEdit(tabChangesFocus=True, placeholderText="Optional. One on each line.")
        self.draft = QPlainTextEdit(tabChangesFocus=True, placeholderText="Optional. Without one, a model writes it.")
        self.specialists = QSpinBox(minimum=2, maximum=8, value=4, suffix=" specialists")
        self.specialists.setAccessibleName("Specialists")
        self.panelists = QSpinBox(minimum=2, maximum=4, suffix=" panelists")
        self.panelists.setAccessibleName("Panelists")
        self.quick = QCheckBox("Quick")
        self.models = ModelPicker()
        self.plan = DocumentView("Plan")
        self.see_plan, self.start = QPushButton("See the &plan"), QPushButton("&Start")
        self._planning = Task(self)
        self._options_label, self._draft_label = (
            _label("&Options", self.options),
            _label("&Draft answer", self.draft),
        )
        self._lay_out()
        self._connect()
        self._show_fields()

    def allow_start(self, allowed: bool) -> None:
        self._may_start = allowed
        self.start.setEnabled(allowed and self._prepared is not None)

    def show_problem(self, problem: str) -> None:
        self.plan.show_blocks([Block("held", "Cannot start"), Block("text", problem)])

    def _lay_out(self) -> None:
        top, buttons = QHBoxLayout(), QHBoxLayout()
        for widget in (self.protocol, self.specialists, self.panelists, self.quick):
            top.addWidget(widget)
        top.addStretch()
        top.addWidget(self.example)
        form = QVBoxLayout()
        form.addLayout(top)
        form.addWidget(_label("&Question", self.question))
        form.addWidget(self.question, 2)
        for label, box in ((self._options_label, self.options), (self._draft_label, self.draft)):
            form.addWidget(label)
            form.addWidget(box, 1)
        form.addWidget(_label("Mode&ls", self.models.list))
        form.addWidget(self.models)
        buttons.addStretch()
        buttons.addWidget(self.see_plan)
        buttons.addWidget(self.start)
        side = QVBoxLayout()
        side.addWidget(self.plan)
        side.addLayout(buttons)
        page = QHBoxLayout(self)
        page.setSpacing(10)
        page.addLayout(form, 5)
        page.addLayout(side, 4)

    def _connect(self) -> None:
        edits = [box.textChanged for box in (self.question, self.options, self.draft)]
        edits += [
            self.specialists.valueChanged,
            self.panelists.valueChanged,
            self.quick.toggled,
            self.models.changed,
        ]
        for signal in edits:
            signal.connect(self._forget_plan)
        self.protocol.currentIndexChanged.connect(self._show_fields)
        self.example.clicked.connect(self._fill_example)
        self.see_plan.clicked.connect(self._make_plan)
        self.start.clicked.connect(self._start)
        self._planning.succeeded.connect(self._show_plan)
        self._planning.failed.connect(self.show_problem)

    def _show_fields(self) -> None:
        kind = self.protocol.currentData()
        for kinds, widgets in (
            (["review"], [self.specialists]),
            (["panel"], [self.panelists, self.quick]),
            (["review", "panel"], [self._options_label, self.options]),
            (["audit"], [self._draft_label, self.draft]),
        ):
            for widget in widgets:
                widget.setVisible(kind in kinds)
        self._forget_plan()

    def _fill_example(self) -> None:
        example = load("examples")[self.protocol.currentData()]
        texts = (example["question"], "\n".join(example.get("options", [])), example.get("draft", ""))
        for box, text in zip((self.question, self.options, self.draft), texts, strict=True):
            # Unlike setPlainText, this can be undone.
            box.selectAll()
            box.insertPlainText(text)

    def _forget_plan(self) -> None:
        self._planning.abandon()
        self._prepared = None
        self.start.setEnabled(False)
        self.plan.show_blocks([Block("text", _HINT)])

    def _request(self) -> Request:
        kind, question = self.protocol.currentData(), self.question.toPlainText()
        if kind == "audit":
            return AuditRequest.build(question=question, draft=self.draft.toPlainText().strip() or None)
        options = [line for line in self.options.toPlainText().splitlines() if line.strip()]
        if kind == "panel":
            return PanelRequest.build(
                question=question,
                options=options,
                panelists=self.panelists.value(),
                quick=self.quick.isChecked(),
            )
        return ReviewRequest.build(question=question, options=options, specialists=self.specialists.value())

    def _make_plan(self) -> None:
        self._forget_plan()
        try:
            request, references = self._request(), self.models.references()
            if not references:
                raise InputError("No model is chosen. Tick at least one.")
        except InputError as error:
            self.show_problem(str(error))
            return
        self.plan.show_blocks([Block("text", "Working out the plan…")])
        self._planning.start(lambda: wiring.prepare(request, references))

    def _show_plan(self, prepared: wiring.Prepared) -> None:
        self._prepared = prepared
        waiting = [] if self._may_start else [Block("text", "This can start when the current run has ended.")]
        self.plan.show_blocks([*plan_document(prepared.plan), *waiting])
        self.allow_start(self._may_start)

    def _start(self) -> None:
        prepared = self._prepared
        self._forget_plan()
        self.start_requested.emit(prepared)


def _label(text: str, field: QWidget) -> QLabel:
    label = QLabel(text)
    label.setBuddy(field)
    return label
