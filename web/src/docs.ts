// The API's manual: Swagger UI on /openapi.json.
import "swagger-ui-dist/swagger-ui.css";
// It is large and already bundled, so Vite only copies it.
import swaggerUi from "swagger-ui-dist/swagger-ui-bundle.js?url";

declare const SwaggerUIBundle: (options: object) => void;

const script = document.createElement("script");
script.src = swaggerUi;
// With all its routes and models drawn at once, the page is slow to open.
const folded = { docExpansion: "none", defaultModelsExpandDepth: 0 };
script.onload = () => SwaggerUIBundle({ url: "/openapi.json", dom_id: "main", deepLinking: true, ...folded });
document.head.append(script);
