# Writes each line's first word, the rest of the line, and how often that word
# occurs anywhere. Apply wordcount.yaml too: this job waits for it.
apiVersion: evenfold.dev/v1alpha1
kind: MapReduceJob
metadata: {name: join}
spec:
  dependsOn: [{name: wordcount}]
  storage: {endpoint: "http://minio.minio.svc:9000", secretName: s3}
  inputs:
    - uri: "s3://data/books/"
      mapper: {builtin: fields, args: {pattern: '^\s*(\S+) (.*)', key: "1", value: "2"}}
    - uri: "s3://data/counts/"
  reducer: {builtin: join, args: {type: left}}
  reducers: 4
  output: {uri: "s3://data/joined/"}
