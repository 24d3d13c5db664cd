// @ts-expect-error Swagger UI's own script defines it.
SwaggerUIBundle({ url: 'v1/openapi.yaml', dom_id: '#docs', validatorUrl: null });
