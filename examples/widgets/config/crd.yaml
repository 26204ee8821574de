apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer, minimum: 0}
                colour: {type: string}
                note: {type: string}
                secret: {type: string}
                timed: {type: boolean}
            status:
              type: object
              properties:
                observedGeneration: {type: integer}
                colour: {type: string}
                share: {type: integer}
                seen: {type: string}
