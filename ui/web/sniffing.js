// Tells logs, dumps and shaders apart by what they hold.

/** A record of shader-db's, in any driver's form. See docs/reports.md. */
const record = /^(?!\s*(\/\/|#)).* - (.+ shader: |type: |Shader Stats: \w+: )\d/m;
/** The header of fossil-db's table. */
const header = /^(?=.*pipeline.?hash)(?=.*executable.?name).*[,;\t]/im;
const shaderWords = /^\s*(#\s*version\b|\[require\])|\bvoid\s+main\b/m;

/**
 * A dump of NIR may have a log's lines too, a shader may quote them in a comment, and a log may quote a shader that failed.
 * @param {File} file
 * @returns {Promise<"dump" | "log" | "shader" | "other">}
 */
export async function kindOf(file) {
  const longestLine = 2000;
  const start = await file.slice(0, 1 << 20).text().catch(() => "");
  // Without its zero bytes, UTF-16 reads the same.
  const plain = start.replaceAll("\0", "").replaceAll(/\p{Cc}\[[\d;]*m/gu, "");
  const text = plain.split("\n").filter((line) => line.length < longestLine).join("\n");
  if (text.includes("shader: MESA_SHADER_")) return "dump";
  const hasShader = shaderWords.test(text);
  const uncommented = hasShader ? text.replaceAll(/\/\*[^]*?(\*\/|$)/g, "") : text;
  if (record.test(uncommented) || header.test(uncommented)) return "log";
  if (hasShader) return "shader";
  // A run that failed at once leaves a log with no record, and its report says so.
  return /\.(log|csv)$/i.test(file.name) ? "log" : "other";
}
