// @ts-check
import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    // A widget's files are joined into one module, so a name may be used in another file than its
    // own. The type checker sees them all, and reports names that are undefined or unused.
    rules: {
      "no-undef": "off",
      "no-unused-vars": "off",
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
