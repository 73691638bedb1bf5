"""The model dialog's table of which dataset class each model class stands for."""

from collections.abc import Sequence

from reviewer.core.i18n import tr
from reviewer.gui.dialogs.class_table import ClassTable, Options
from reviewer.gui.widgets import theme
from reviewer.inference.model_classes import ClassJoin


class JoinTable(ClassTable):
    def __init__(self, classes: Sequence[str]) -> None:
        super().__init__(("#", tr("Model class"), tr("Dataset class")), {0: "0000"})
        self._classes, self._joined = classes, list[int]()
        self.joins: dict[str, str] = {}
        """The user's, as `ModelSettings.class_joins` has them."""

    def show_join(self, join: ClassJoin) -> None:
        self._joined = join.index.tolist()
        self.show_names(join.names)

    def cell(self, row: int, column: int) -> tuple[str, str]:
        name, index, colors = self.names[row], self._joined[row], theme.colors()
        if column != self.last:
            return (name, colors.text) if column else (str(row), colors.muted)
        joined = 0 <= index < len(self._classes)
        text = self._classes[index] if joined else tr("Left out") if index < 0 else tr("Not in the dataset")
        return text, colors.accent if name in self.joins else colors.text if joined else colors.muted

    def options(self, name: str) -> tuple[Options, str | None]:
        classes: Options = {cls: cls for cls in self._classes}
        return {None: tr("Automatic"), "": tr("Left out"), **classes}, self.joins.get(name)

    def choose(self, name: str, value: str | None) -> None:
        if value is None:
            del self.joins[name]
        else:
            self.joins[name] = value
        self.changed.emit()
