# Cuts each user's clicks into sessions. Secondary sort brings them to the
# reducer in time order, so it holds one session at a time.
apiVersion: evenfold.dev/v1alpha1
kind: MapReduceJob
metadata: {name: sessions}
spec:
  storage: {endpoint: "http://minio.minio.svc:9000", secretName: s3}
  image: python:3.13-slim
  inputs: [{uri: "s3://data/sessions/input/", format: JSONLines}]
  mapper: {builtin: fields, args: {key: "user.id,time", value: page}}
  key: {fields: 2, groupFields: 1, order: "-k1,1 -k2,2n"}
  reducer: {command: [python3, sessions.py], args: {GAP_SECONDS: "1800"}}
  files: [{name: sessions.py, configMap: sessions}]
  reducers: 2
  output: {uri: "s3://data/sessions/output/"}
