// The page at /docs.
window.SwaggerUIBundle({ url: "/openapi.yaml", dom_id: "#reference", deepLinking: true, defaultModelsExpandDepth: 0 });
