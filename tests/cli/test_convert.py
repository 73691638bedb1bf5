from pycocotools.coco import COCO

from reviewer.cli import main
from tests.formats import samples as s


def test_yolo_becomes_a_coco_file_that_pycocotools_reads(tmp_path):
    assert main(["convert", str(s.write(tmp_path / "set", s.yolo())), "-o", str(tmp_path / "out.json")]) == 0
    coco = COCO(tmp_path / "out.json")
    found = [
        (coco.imgs[item["image_id"]]["file_name"][0], coco.cats[item["category_id"]]["name"], *item["bbox"])
        for item in coco.anns.values()
    ]
    assert sorted(found) == s.EXPECTED


def test_an_unreadable_file_does_not_become_an_empty_one(tmp_path, capsys):
    folder = s.write(tmp_path / "set", s.voc() | {"Annotations/b.xml": "<annotation><obj"})
    arguments = ["convert", str(folder), "--to", "yolo", "-o", str(tmp_path / "out")]
    assert main(arguments) == 0
    assert sorted(path.name for path in (tmp_path / "out/labels").iterdir()) == ["a.txt", "c.txt"]
    assert "b.xml, line 1" in capsys.readouterr().err
    assert main(arguments) == 2
