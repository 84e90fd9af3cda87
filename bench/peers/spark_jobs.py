"""The four headline workloads on Spark's DataFrame API: spark_jobs.py WORKLOAD IN OUT."""

import sys

from pyspark import sql  # type: ignore[import-not-found]


def result(spark: sql.SparkSession, workload: str, source: str) -> sql.DataFrame:
    """Return the rows that a workload writes."""

    def table(path: str, schema: str) -> sql.DataFrame:
        return spark.read.csv(path, schema=schema, sep="\t", quote="")

    if workload == "wordcount":
        word = sql.functions.explode(sql.functions.split("value", " ")).alias("w")
        return spark.read.text(source).select(word).groupBy("w").count()
    if workload == "sort":
        return spark.read.text(source).orderBy("value")
    if workload == "sum":
        return table(source, "k string, v long").groupBy("k").sum("v")
    facts = table(f"{source}/facts", "k string, f string")
    return facts.join(table(f"{source}/dims", "k string, d string"), "k")


def main(workload: str, source: str, output: str) -> None:
    """Run a workload and write its rows as tab-separated lines."""
    rows = result(sql.SparkSession.builder.getOrCreate(), workload, source)
    rows.select(sql.functions.concat_ws("\t", *rows.columns)).write.text(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
