/// A plugin that keeps clang-tidy's checks out of the system's headers. It would drop whatever they found there, but
/// spends most of its time looking.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using clang::ast_matchers::MatchFinder;

struct OwnCode : clang::tidy::ClangTidyCheck
{
    using ClangTidyCheck::ClangTidyCheck;

    /// The unit is matched before anything in it is visited.
    void registerMatchers(MatchFinder* finder) override
    {
        finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
    }

    void check(const MatchFinder::MatchResult& unit) override
    {
        std::vector<clang::Decl*> own;
        for (clang::Decl* declaration : unit.Context->getTranslationUnitDecl()->noload_decls()) {
            if (!unit.SourceManager->isInSystemHeader(declaration->getLocation()))
                own.push_back(declaration);
        }
        unit.Context->setTraversalScope(own);
    }
};

struct Module : clang::tidy::ClangTidyModule
{
    void addCheckFactories(clang::tidy::ClangTidyCheckFactories& checks) override
    {
        checks.registerCheck<OwnCode>("belay-own-code");
    }
};

const clang::tidy::ClangTidyModuleRegistry::Add<Module> registration("belay", "Looks at the project's code only");

} // namespace
