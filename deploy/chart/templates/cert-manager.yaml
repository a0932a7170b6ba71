{{- /* certmanager/ gives the reason for each of these settings. */ -}}
{{- if eq .Values.certificates.mode "cert-manager" }}
{{- $name := include "scaling.name" . }}
{{- $issuer := .Values.certificates.issuerRef | default (dict "name" (print $name "-ca")) }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "scaling.metadata" (dict "root" . "name" (print $name "-tls")) | nindent 2 }}
spec:
  secretName: {{ $name }}-tls
  dnsNames:
    - {{ $name }}.{{ .Release.Namespace }}.svc
  usages: [digital signature, server auth]
  duration: 2160h0m0s
  renewBefore: 720h0m0s
  privateKey:
    algorithm: ECDSA
    size: 256
    rotationPolicy: Always
  issuerRef: {{- merge dict $issuer (dict "group" "cert-manager.io" "kind" "Issuer") | toYaml | nindent 4 }}
{{- if not .Values.certificates.issuerRef }}
{{- /* Not NAME-ca: that is the Secret of self-signed mode, which Helm deletes and will not adopt. */}}
{{- $secret := print $name "-issuer-ca" }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "scaling.metadata" (dict "root" . "name" (print $name "-self-signed")) | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "scaling.metadata" (dict "root" . "name" (print $name "-ca")) | nindent 2 }}
spec:
  isCA: true
  commonName: scaling-webhook CA
  secretName: {{ $secret }}
  duration: 87600h0m0s
  renewBefore: 8760h0m0s
  privateKey:
    algorithm: ECDSA
    size: 256
    rotationPolicy: Never
  issuerRef:
    group: cert-manager.io
    kind: Issuer
    name: {{ $name }}-self-signed
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "scaling.metadata" (dict "root" . "name" (print $name "-ca")) | nindent 2 }}
spec:
  ca:
    secretName: {{ $secret }}
{{- end }}
{{- end }}
