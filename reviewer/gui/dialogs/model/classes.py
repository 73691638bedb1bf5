"""The model dialog's table of which dataset class each model class stands for."""

from collections.abc import Sequence

from reviewer.core.i18n import tr
from reviewer.gui.dialogs.class_table import ClassTable, Options
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.columns import Column
from reviewer.inference.model_classes import ClassJoin


class JoinTable(ClassTable):
    def __init__(self, classes: Sequence[str]) -> None:
        super().__init__()
        self._classes = classes
        self.joins: dict[str, str] = {}
        """The user's, as `ModelSettings.class_joins` has them."""

    def show_join(self, join: ClassJoin) -> None:
        self.names, classes, joins, colors = (
            join.names,
            dict(enumerate(self._classes)),
            self.joins,
            theme.colors(),
        )

        def target(row: int) -> str:
            return classes.get(
                join.index[row], tr("Left out") if join.index[row] < 0 else tr("Not in the dataset")
            )

        def color(row: int) -> str | None:
            return (
                colors.accent
                if join.names[row] in joins
                else None
                if join.index[row] in classes
                else colors.muted
            )

        number, name = (
            Column("#", str, 4, color=lambda _: colors.muted),
            Column(tr("Model class"), join.names.__getitem__),
        )
        self.show_items(len(join.names), [number, name, Column(tr("Dataset class"), target, color=color)])

    def options(self, name: str) -> tuple[Options, str | None]:
        classes: Options = {cls: cls for cls in self._classes}
        return {None: tr("Automatic"), "": tr("Left out"), **classes}, self.joins.get(name)

    def choose(self, name: str, value: str | None) -> None:
        if value is None:
            del self.joins[name]
        else:
            self.joins[name] = value
