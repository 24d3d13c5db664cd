SwaggerUIBundle({ url: 'v1/openapi.yaml', dom_id: '#docs', validatorUrl: null });
