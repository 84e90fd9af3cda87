# Revenue by country from two spreadsheets' exports, which agree on little but the column names.
apiVersion: evenfold.dev/v1alpha1
kind: MapReduceJob
metadata: {name: revenue}
spec:
  storage: {endpoint: "http://minio.minio.svc:9000", secretName: s3}
  inputs:
    - {uri: "s3://data/revenue/input/", format: CSV, csv: {decimal: ","}}
  mapper: {builtin: fields, args: {key: country, value: amount}}
  reducer: {builtin: sum}
  output: {uri: "s3://data/revenue/output/", format: CSV}
