using System;
using System.Linq;
using System.Threading.Tasks;
using UnityEditor;
using UnityEngine;

namespace Cityloom.Editing
{
    [CustomEditor(typeof(CityloomGenerator), true), CanEditMultipleObjects]
    class GeneratorInspector : Editor
    {
        static readonly string[] Shared =
        {
            "m_Script",
            nameof(CityloomGenerator.objects),
            nameof(CityloomGenerator.without),
            nameof(CityloomGenerator.lightmapUVs),
            nameof(CityloomGenerator.markStatic),
            nameof(CityloomGenerator.attachments),
        };

        static readonly string[] OfHierarchies =
        {
            nameof(CityloomGenerator.without),
            nameof(CityloomGenerator.lightmapUVs),
        };

        protected Activity activity;

        CityloomGenerator Generator => (CityloomGenerator)target;

        protected void OnEnable()
        {
            activity = new Activity(() =>
            {
                if (this != null)
                    Repaint();
            });
            Generations.Progressed += Repaint;
            Generations.Ended += ShowFailure;
        }

        protected void OnDisable()
        {
            Generations.Progressed -= Repaint;
            Generations.Ended -= ShowFailure;
        }

        public override void OnInspectorGUI()
        {
            serializedObject.Update();
            DrawPropertiesExcluding(serializedObject, Shared.Concat(Hidden()).ToArray());
            bool isCombined = Generator.objects == Grouping.Combined;
            foreach (string field in Shared.Skip(1).Where(field => !isCombined || !OfHierarchies.Contains(field)))
                EditorGUILayout.PropertyField(serializedObject.FindProperty(field), true);
            serializedObject.ApplyModifiedProperties();
            EditorGUILayout.Space();
            var generation = CityloomEditor.GenerationOf(Generator);
            if (generation != null)
                GenerationView.Draw(generation);
            else if (CityloomEditor.IsLoggedIn)
                DrawButtons();
            else if (GUILayout.Button("Log In…"))
                Activity.Later(ServiceWindow.Open);
            activity.Draw();
        }

        /// <summary>The fields that do not count at present.</summary>
        protected virtual string[] Hidden() => Array.Empty<string>();

        /// <summary>Buttons beside Generate.</summary>
        protected virtual void DrawOwnButtons()
        {
            if (GUILayout.Button("Estimate"))
                ForEach(async one => activity.Say($"{one.name} takes {await CityloomEditor.Estimate(one)}."));
        }

        protected void Generate(Action<CityloomGenerator> before = null) =>
            ForEach(one =>
            {
                before?.Invoke(one);
                // Its end is reported by an event, which a domain reload does not lose.
                _ = CityloomEditor.Generate(one, askFirst: true);
                return Task.CompletedTask;
            });

        void DrawButtons()
        {
            using (new EditorGUILayout.HorizontalScope())
            {
                if (GUILayout.Button("Generate"))
                    Generate();
                DrawOwnButtons();
            }
            using (new EditorGUI.DisabledScope(Generator.Result == null))
            using (new EditorGUILayout.HorizontalScope())
            {
                if (GUILayout.Button("Parse Tree"))
                    Activity.Later(TreeWindow.Open);
                if (GUILayout.Button("Update Attachments"))
                    ForEach(CityloomEditor.UpdateAttachments);
                if (GUILayout.Button("Clear"))
                {
                    foreach (var one in targets.Cast<CityloomGenerator>())
                        activity.Run(() => CityloomEditor.Clear(one));
                }
            }
        }

        void ForEach(Func<CityloomGenerator, Task> work)
        {
            foreach (var one in targets.Cast<CityloomGenerator>())
                activity.Run(() => work(one));
        }

        void ShowFailure(CityloomGenerator generator, Exception error)
        {
            if (error != null && targets.Contains(generator))
                activity.Fail(error);
        }
    }
}
