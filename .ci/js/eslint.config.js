// @ts-check
import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // The type checker reports undefined names, and it knows the browser's.
      "no-undef": "off",
      eqeqeq: "error",
      "prefer-const": "error",
      "no-var": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text stays text: build elements.",
        })),
      ],
    },
    languageOptions: { sourceType: "module" },
  },
];
