# Lists words by their first letter, and under each letter the most frequent
# first. Apply wordcount.yaml too: this job waits for it.
apiVersion: evenfold.dev/v1alpha1
kind: MapReduceJob
metadata: {name: secondary-sort}
spec:
  dependsOn: [{name: wordcount}]
  storage: {endpoint: "http://minio.minio.svc:9000", secretName: s3}
  inputs: [{uri: "s3://data/counts/"}]
  mapper: {builtin: fields, args: {pattern: '^(([a-z])[a-z]*)\t(\d+)$', key: "2,3", value: "1"}}
  key: {fields: 2, groupFields: 1, order: "-k2,2nr"}
  reducers: 2
  output: {uri: "s3://data/by-letter/"}
