// Builders for what the suite's fixed tools, prompts and resources return or ask for.
export const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const silence = "UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAAB9AAACABAAZGF0YQIAAAAAAA==";

export const text = (words) => ({ type: "text", text: words });
export const image = { type: "image", data: pixel, mimeType: "image/png" };
export const audio = { type: "audio", data: silence, mimeType: "audio/wav" };
export const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Embedded." } });

export const result = (...content) => ({ content });
export const saying = (words) => result(text(words));
export const fromUser = (...contents) => ({ messages: contents.map((content) => ({ role: "user", content })) });

export const objectOf = (properties) => ({ type: "object", properties });
export const strings = (...names) => ({
  ...objectOf(Object.fromEntries(names.map((name) => [name, { type: "string" }]))),
  required: names,
});
export const form = (requestedSchema, message = "Please fill this in.") => ({ message, requestedSchema });
export const question = (words) => ({ ...fromUser(text(words)), maxTokens: 100 });
