"""One local cluster with two executor processes, compared with the same table on one machine."""

import random
import shutil
import sys
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal

import cellmend
from cellmend import InputError
from cellmend.profile import table_counts
from examples import make_orders

pytestmark = pytest.mark.xdist_group("spark")
ROWS = 900


@pytest.fixture(scope="module")
def spark(absent, tmp_path_factory):
    if not shutil.which("java"):
        absent("Java", "sudo apt-get install default-jre-headless")
    import pyspark
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.mktemp("spark")
    home = folder / "home"  # Workers write under Spark's home, which would otherwise be the installed package.
    home.mkdir()
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(Path(pyspark.__file__).with_name(part))
    quick = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": quick,
        "spark.executor.extraJavaOptions": quick,
        "spark.local.dir": str(folder),
        "spark.locality.wait": "0",
        "spark.log.level": "OFF",
        "spark.master.rest.enabled": "false",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.session.timeZone": "Asia/Tokyo",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(folder),
        "spark.ui.enabled": "false",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        session = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
        yield session
        session.stop()


@pytest.fixture(scope="module")
def table():
    """Messy orders, with a blank row, awkward names and columns that are not text."""
    rng = random.Random(2)
    rows = make_orders.orders(ROWS, 1, date(2026, 3, 1), rng)
    make_orders.spoil(rows, rng)
    frame = pl.DataFrame(rows).select(
        "order", "zip", "state", "sku", "product",
        pl.col("city").alias("ship.to `city`"),
        pl.col("price").cast(pl.Decimal(6, 2)),
        pl.col("quantity").cast(pl.Int32).alias("id"),
        pl.lit(datetime(2026, 3, 1, 23, tzinfo=UTC)).alias("loaded"),
    )  # fmt: skip
    frame[50, "price"] = Decimal("999.99")
    return pl.concat([frame[:400], frame.clear(1), frame[400:]]).with_columns(tags=pl.lit(["web"])).to_arrow()


def distributed(spark, table, ids=None):
    numbered = table.add_column(1, "key", pa.array(range(len(table)) if ids is None else ids, pa.int64()))
    return spark.createDataFrame(numbered).repartition(2).localCheckpoint()


def collected(frame, *order):
    return pl.DataFrame(frame.toArrow()).sort(*order)


def test_the_findings_match_one_machines_even_when_tasks_fail(spark, table, tmp_path):
    def falter(batches):
        from pyspark import TaskContext

        task = TaskContext.get()
        for batch in batches:
            yield batch
            if task.partitionId() == 1 and task.attemptNumber() == 0:
                (tmp_path / str(task.stageId())).touch()
                raise OSError("the disk has gone away")

    source = distributed(spark, table)
    labels = {50: {"price": "1.25"}, 400: {"state": "OR"}, 7: {"zip": table["zip"][7].as_py()}}
    plain = source.toDF(*(f"c{at}" for at in range(len(source.columns))))
    faltering = plain.mapInArrow(falter, plain.schema).toDF(*source.columns)
    mended, findings = cellmend.spark.clean(faltering, row_id="key", labels=labels)
    alone = cellmend.clean(table, labels)

    assert alone.outlook.changed > 20
    assert_frame_equal(collected(findings, "row", "column"), alone.findings.sort("row", "column"))
    assert mended.schema == source.schema
    assert_frame_equal(collected(mended, "key").drop("key"), pl.DataFrame(alone.table))
    assert len(list(tmp_path.iterdir())) >= 4  # Counting values, the sample, counting pairs, and the repair.
    assert spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 3  # The driver and two others.


def test_the_driver_gets_a_sample_and_pruned_counts(spark, table, monkeypatch, tmp_path):
    from cellmend.spark import counting

    monkeypatch.setattr(table_counts, "SAMPLE_ROWS", (200, 200))
    monkeypatch.setattr(counting, "DRAWN_ROWS", 300)
    monkeypatch.setattr(counting, "MOST_PAIRS", 100)
    for module in (table_counts, counting):
        monkeypatch.setattr(module, "MOST_VALUES", 100)
    table = table.append_column("customer", [[f"C{row * 7 % 500}" for row in range(len(table))]])
    model, alone = cellmend.spark.fit(distributed(spark, table), "key"), cellmend.fit(table).table_counts

    assert model.table_counts.sample.to_frame().equals(alone.sample.to_frame())
    assert [each.texts for each in model.table_counts.vocabularies] == [each.texts for each in alone.vocabularies]
    assert len(model.table_counts.vocabularies[0].texts) == 200
    unlisted = [[each.unlisted.rows() for each in counted.vocabularies] for counted in (model.table_counts, alone)]
    assert unlisted[0] == unlisted[1] and any(unlisted[0])
    assert (
        0 < sum(len(each.keys) for each in model.table_counts.pairs) < 0.7 * sum(len(each.keys) for each in alone.pairs)
    )
    for dependency, kept, whole in zip(alone.dependencies, model.table_counts.pairs, alone.pairs, strict=True):
        radix = alone.radix(dependency.target)
        assert kept.counts.tolist() == whole.counts[np.isin(whole.keys // radix, kept.keys // radix)].tolist()
    model.save(tmp_path / "model")
    assert cellmend.clean(table, model=tmp_path / "model").findings.height


def test_a_fitted_model_is_replayed_under_any_row_ids(spark, table):
    model, later = cellmend.fit(table[:500]), table[500:].drop_columns("sku")
    with pytest.warns(UserWarning, match="lacks: 'sku'"):
        _, findings = cellmend.spark.clean(distributed(spark, later, [n << 33 for n in range(401)]), "key", model=model)
    alone = cellmend.clean(later, model=model).findings.with_columns(pl.col("row") * 2**33)
    assert alone.height > 10
    assert_frame_equal(collected(findings, "row", "column"), alone.sort("row", "column"))


def test_a_schema_decisions_answers_and_rules_give_one_machines_findings(spark, table):
    fields = [{"name": "id", "type": "integer", "constraints": {"maximum": 3}}, {"name": "key", "type": "integer"}]
    fields.append({"name": "state", "type": "string", "constraints": {"required": True}})
    given = {
        "schema": {"fields": fields},
        "rules": ["price < 500", "price > 60", "zip matches [0-9]{5}"],
        "decisions": [cellmend.Decision("state", "OR", "Oregon"), cellmend.Decision("product", "", "none")],
        "accept": "sure",
    }
    with pytest.warns(UserWarning) as warned:
        _, findings = cellmend.spark.clean(distributed(spark, table), "key", {3: {"price": "1.25"}}, **given)
    alone = cellmend.clean(table, {3: {"price": "1.25"}}, **given)
    assert {"schema", "decisions", "labels"} <= set(alone.findings["detector"]) and "rule" in alone.findings["kind"]
    assert_frame_equal(collected(findings, "row", "column"), alone.findings.sort("row", "column"))
    notes = [str(each.message) for each in warned if str(each.message).startswith("rule")]
    assert notes == [note for note in alone.notes if note.startswith("rule")] and any("doubtful" in n for n in notes)


def test_columns_that_arrow_cannot_carry_pass_through(spark):
    odd = ["make_ym_interval(id, 2) months", "array(make_interval(id)) spans", "named_struct('a', id, 'a', 2) twins"]
    source = spark.range(4).selectExpr(odd[0], "id", "concat('n', id) name", *odd[1:])
    mended, _ = cellmend.spark.clean(source, "id", {1: {"name": "z"}})
    right = source.replace("n1", "z")
    assert mended.schema == source.schema
    assert sorted(mended.selectExpr("string(struct(*))").collect()) == right.selectExpr("string(struct(*))").collect()


def test_a_folder_that_spark_wrote_is_cleaned_into_a_file_that_it_reads_alike(spark, tmp_path):
    columns = [
        "id",
        "concat('n', id) name",
        "timestamp'9999-12-31' at",
        "timestamp_ntz'9999-12-31' until",
        "id % 2 odd",
    ]
    spark.range(6).selectExpr(*columns).write.partitionBy("odd").parquet(str(tmp_path / "table"))
    cellmend.clean(tmp_path / "table", {0: {"name": "z"}}, only="id").write(tmp_path / "out.parquet")
    given, written = (spark.read.parquet(str(tmp_path / name)) for name in ("table", "out.parquet"))
    assert written.schema == given.schema
    assert written.exceptAll(given.replace("n0", "z")).isEmpty() and written.count() == 6


def test_bad_input_is_refused(spark):
    frame = spark.createDataFrame(pa.table({"key": [0, 1, 2], "twice": [1, 1, 2], "name": ["a", "b", "c"]}))
    for row_id, words in (("kye", "did you mean 'key'"), ("name", "whole numbers"), ("twice", "repeated")):
        with pytest.raises(InputError, match=words):
            cellmend.spark.clean(frame, row_id)
    with pytest.raises(InputError, match="no row with the id 9"):
        cellmend.spark.clean(frame, "key", {9: {"name": "z"}})
    with pytest.raises(InputError, match="compares rows"):
        cellmend.spark.clean(frame, "key", model=cellmend.fit(pl.DataFrame({"name": ["a"]}), rules=["name unique"]))
