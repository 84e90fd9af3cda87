# Sorts lines by their text up to the first tab. With no mapper and no reducer, lines pass unchanged.
apiVersion: evenfold.dev/v1alpha1
kind: MapReduceJob
metadata: {name: sort}
spec:
  storage: {endpoint: "http://minio.minio.svc:9000", secretName: s3}
  inputs: [{uri: "s3://data/books/"}]
  reducers: 2
  output: {uri: "s3://data/sorted/"}
