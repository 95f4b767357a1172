#include "gl/ShaderSource.h"

#include <algorithm>
#include <format>
#include <map>
#include <regex>
#include <sstream>
#include <string_view>

namespace gpuhist::gl {
namespace {

std::vector<ShaderSource> collectSources(const ProgramSource& program) {
  const auto [x, y, z] = program.localSize;
  const std::string header = std::format(
      "#version 430 core\nlayout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;", x,
      y, z);
  std::vector<ShaderSource> sources{{header, "header"},
                                    getEmbeddedShader("common/invocation.glsl")};
  // Extensions must be enabled before the first declaration.
  std::vector<ShaderSource> userSources = program.preamble;
  userSources.push_back(program.body);
  std::string extensions;
  for (ShaderSource& source : userSources) {
    for (std::size_t offset = 0;
         (offset = source.text.find("#extension", offset)) != std::string::npos; ++offset) {
      if (offset == 0 || source.text[offset - 1] == '\n') {
        const std::size_t length = source.text.find('\n', offset) - offset;
        extensions += source.text.substr(offset, length) + "\n";
        source.text.erase(offset, length);
      }
    }
  }
  sources.front().text.insert(sources.front().text.find('\n') + 1, extensions);
  sources.insert(sources.end(), userSources.begin(), userSources.end());
  return sources;
}

std::string formatSourceLocation(const std::vector<ShaderSource>& sources, long line) {
  for (const ShaderSource& source : sources) {
    const long lineCount = std::ranges::count(source.text, '\n') + 1;
    if (line <= lineCount || &source == &sources.back()) {
      return source.file + ":" + std::to_string(source.firstLine + line - 1);
    }
    line -= lineCount;
  }
  return {};
}

}  // namespace

std::string ProgramSource::assemble() const {
  std::string text;
  for (const ShaderSource& source : collectSources(*this)) {
    text += source.text + "\n";
  }
  return text;
}

std::string ProgramSource::mapLogLineNumbers(const std::string& log) const {
  // NVIDIA writes "0(12)", Mesa "0:12(5)", and others "ERROR: 0:12".
  const std::regex locationPattern(R"(\b0(?:\((\d+)\)|:(\d+)))");
  const std::vector<ShaderSource> sources = collectSources(*this);
  std::istringstream lines(log);
  std::string mappedLog;
  for (std::string line; std::getline(lines, line);) {
    if (std::smatch match; std::regex_search(line, match, locationPattern)) {
      line = match.prefix().str() +
             formatSourceLocation(sources, std::stol(match.str(1) + match.str(2))) +
             match.suffix().str();
    }
    mappedLog += line + "\n";
  }
  return mappedLog;
}

ShaderSource getEmbeddedShader(const std::string& name) {
  static const std::map<std::string_view, std::string_view> files{
#include "EmbeddedShaders.inc"
  };
  return {std::string(files.at(name)), "shaders/" + name};
}

}  // namespace gpuhist::gl
